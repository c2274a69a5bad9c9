// The vector rows of operations.inc.
