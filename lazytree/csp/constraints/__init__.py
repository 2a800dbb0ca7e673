"""The constraints as users write them, one to a file. Import them from `lazytree.csp`."""
