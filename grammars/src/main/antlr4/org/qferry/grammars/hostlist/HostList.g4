// Slurm's host lists: n[01-04,07],gpu[1-2]r[1-3],login
grammar HostList;

list    : SEPARATOR? (pattern (SEPARATOR pattern)* SEPARATOR?)? EOF ;
pattern : piece+ ;
piece   : (DIGITS | TEXT | '-')                 # literal
        | '[' range (SEPARATOR range)* ']'      # bracket
        ;
range   : DIGITS ('-' DIGITS)? ;

DIGITS    : [0-9]+ ;
SEPARATOR : [, \t\r\n]+ ;
TEXT      : ~[0-9, \t\r\n[\]\-]+ ;
