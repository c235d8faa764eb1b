from symdecide.cli import main

main()
