// One line of maui.cfg or of a mom's config: CLASSCFG[long] PRIORITY=10 MAXPROC[USER:ann]=8
grammar Keywords;

line  : BLANK? key (BLANK? '=')? (BLANK? item (BLANK item)*)? BLANK? EOF ;
key   : WORD ('[' index ']')? ;
index : (WORD | BLANK | '=')* ;
item  : key '=' value?   # attribute
      | value            # word
      ;
value : (WORD | QUOTED | '"' | '[' | ']' | '=')+ ;

QUOTED : '"' ~["]* '"' ;
WORD   : ~[ \t\r\n="[\]]+ ;
BLANK  : [ \t\r\n]+ ;
