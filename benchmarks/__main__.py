"""The default method's accuracy and speed tables, beside the peer: python -m benchmarks"""

from benchmarks import accuracy, speed

accuracy.main()
speed.main()
