"""What mbsync and OfflineIMAP will do with a move. Their files are only ever read."""
