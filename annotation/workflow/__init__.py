"""What people do: import, pool, queue, judge, review, invite, export."""
