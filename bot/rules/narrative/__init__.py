"""What games with symbol dice share: pools, spends, Maneuvers, range bands and weapon qualities."""
