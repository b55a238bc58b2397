"""Problems, likely errors and missing empty elements."""
