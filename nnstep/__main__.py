from nnstep.cli import main

main()
