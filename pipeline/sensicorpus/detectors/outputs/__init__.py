"""What an office gets from a scan: a workbook, and marked copies."""
