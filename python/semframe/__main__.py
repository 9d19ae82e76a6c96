from semframe.cli import main

main()
