"""The one set of operations on trees, and the running of rules that use them."""
