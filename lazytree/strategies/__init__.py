"""In what order? One family of strategies a file; `lazytree` exports them."""
