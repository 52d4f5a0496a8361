"""From a file in any format to blocks of rows, which hold its cells as they are."""
