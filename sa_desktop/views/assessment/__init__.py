"""What a whole assessment adds: scenarios compared, contributors, barriers and nested loops."""
