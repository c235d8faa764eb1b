"""What each rule asks for, whatever the distributions. The three engines carry it out."""
