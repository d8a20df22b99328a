from planlearn.cli.main import main

main()
