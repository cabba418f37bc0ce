// Part of a library that refers to a function which no library has.
void function_of_a_later_release(void);

void never_called(void) { function_of_a_later_release(); }
