"""What every part of a corpus agrees on: tables, params, ids, splits and trees."""
