"""What the entries would do, and what they did: trials, health, logs and transcripts."""
