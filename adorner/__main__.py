"""`python -m adorner`."""

from adorner.cli.main import main

if __name__ == "__main__":
    main()
