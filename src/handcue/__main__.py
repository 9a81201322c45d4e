from handcue.cli import main

main()
