// The little lists inside options. All are made of terms: a name, perhaps with a value.
grammar TermList;

// qsub -l and -W: walltime=1:00:00,nodes=2:ppn=4
resources : resource (',' resource)* EOF ;
resource  : BLANK? name=label BLANK? (equals='=' value=anything?)? ;
label     : (TEXT | ':' | '+' | '?')+ ;
anything  : (TEXT | QUOTED | BLANK | ':' | '+' | '?' | '=')+ ;

// nodes=, select=, qsub -L and bsub -gpu: 2:ppn=4:bigmem+n01
chunks : chunk ('+' chunk)* EOF ;
chunk  : term (':' term)* ;
term   : name=TEXT ('=' value=setting)? ;
setting : (TEXT | QUOTED | '=' | ',')+ ;

// depend=, sbatch -d and --gres: afterok:12:13,afterany:14
clauses : clause ((',' clause)+ | (any+='?' clause)+)? EOF ;
clause  : field (':' field)* ;
field   : (TEXT | '+' | '=')+ ;

QUOTED : '"' ~'"'* '"' | '\'' ~'\''* '\'' ;
BLANK  : [ \t]+ ;
TEXT   : ~[ \t,:+?="']+ ;
