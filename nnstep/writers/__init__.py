"""Writers put a lesson on the screen or in a file. They compute nothing and know no algorithm."""
