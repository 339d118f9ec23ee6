"""The one reader of tables: samples, baskets, hierarchies, class lists and answer sheets.

`files.read_table` turns a file into rows of text. `headers.headed` parts the headings from the data.
A `Table` then finds columns, reads numbers, and words the question where the file leaves a doubt.
"""
