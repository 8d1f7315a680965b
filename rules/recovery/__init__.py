"""When the table and the journal disagree, and the GM picks one."""
