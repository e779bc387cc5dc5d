node_type: raisin:Function
properties:
  title: List stock
  description: Returns the books that have fewer copies than a given number.
  entry_file: index.js:handler
  read_only: true
  input_schema:
    type: object
    properties:
      below:
        type: integer
        description: The number of copies
    required: [below]
