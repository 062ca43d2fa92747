QUEUE=long
WALL=90
MEM=1gb
LOG=final.log
OPTS="-j oe"
