"""Who judges what next: a pair's seats, a judge's reservations, gold, and the queue that hands them out."""
