"""Small commands, run by cron, that let an AI assistant speak first, with tact."""
