"""Speed, measured side by side. Run with: python -m benchmarks"""
