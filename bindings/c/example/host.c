/* Output on a desktop. */
#include <stdio.h>

void print(const char *text, size_t length) { fwrite(text, 1, length, stdout); }

void print_number(size_t number) { printf("%zu", number); }
