"""What the writers that set pages share: how wide things are, where lines break, and how tables fit."""
