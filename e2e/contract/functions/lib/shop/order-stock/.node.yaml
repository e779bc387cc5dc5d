node_type: raisin:Function
properties:
  name: order-stock
  title: Order stock
  description: Orders one item from the supplier.
  enabled: true
  language: javascript
  execution_mode: async
  entry_file: index.js:handler
  input_schema:
    type: object
    properties:
      item: { type: string }
    required: [item]
