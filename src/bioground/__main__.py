from bioground.cli import main

main()
