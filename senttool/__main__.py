"""`python -m senttool`."""

from senttool.cli.main import main

main()
