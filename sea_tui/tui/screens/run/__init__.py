"""What the screens of one run share: following its log, and recording decisions."""
