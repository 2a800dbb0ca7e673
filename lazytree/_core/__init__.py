"""What trees, strategies and models are built on. It knows no puzzle, and none of it is public."""
