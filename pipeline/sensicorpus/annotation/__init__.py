"""What people add to a corpus: tasks, votes, decisions and reviews, and how far they agree."""
