"""What can be read: files, their passages, and search over them."""
