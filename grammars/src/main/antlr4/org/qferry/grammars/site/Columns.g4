// A row of cells between blanks, in which brackets keep a cell together: n03 (2@[n03 n04]) -
// The tables of LSF's files, Torque's nodes file, and what lshosts and rocks print.
grammar Columns;

row   : cells EOF ;
cells : BLANK? (cell (BLANK cell)* BLANK?)? ;
cell  : (TEXT | QUOTED | group)+ ;
group : '(' cells ')' | '[' cells ']' ;

QUOTED : '"' ~["]* '"' ;
TEXT   : ~[ \t\r\n"()[\]]+ ;
BLANK  : [ \t\r\n]+ ;
