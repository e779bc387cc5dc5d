# Needs a model behind the "local" provider of the config, such as Ollama.
node_type: raisin:AIAgent
properties:
  title: Stock Keeper
  system_prompt: |
    You keep a bookshop stocked.
  rules:
    - Check the stock before you plan an order.
  provider: local
  model: qwen3
  temperature: 0.2
  max_tokens: 1024
  task_creation_enabled: true
  execution_mode: step_by_step
  tools:
    - /lib/raisin/ai/create-plan
    - /lib/raisin/ai/update-task
    - /lib/shop/list-stock
    - orders.place
