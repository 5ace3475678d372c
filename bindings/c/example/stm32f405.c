/* Start-up and output for QEMU's STM32F405, through semihosting. It also measures the stack. */
#include <stddef.h>
#include <stdint.h>

enum { WRITE_CHARACTER = 0x03, EXIT = 0x18, SUCCESS = 0x20026, FAILURE = 0x20023 };
#define PAINT 0xccccccccu

extern volatile uint32_t stack_end[], stack_start[], bss_start[], bss_end[];
int main(void);

static void semihost(uintptr_t operation, uintptr_t argument) {
    register uintptr_t r0 __asm__("r0") = operation, r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

void print(const char *text, size_t length) {
    while (length--) semihost(WRITE_CHARACTER, (uintptr_t)text++);
}

void print_number(size_t number) {
    if (number >= 10) print_number(number / 10);
    print(&"0123456789"[number % 10], 1);
}

void reset(void) {
    *(volatile uint32_t *)0xe000ed88 |= 0xf << 20; /* the hard-float ABI expects the FPU to be on */
    for (volatile uint32_t *word = bss_start; word < bss_end; word++) *word = 0;
    volatile uint32_t *word = stack_end;
    while (word < stack_start - 32) *word++ = PAINT;

    int status = main();

    for (word = stack_end; *word == PAINT;) word++;
    print("stack ", 6);
    print_number(4 * (size_t)(stack_start - word));
    print("\n", 1);
    semihost(EXIT, status == 0 ? SUCCESS : FAILURE);
}

__attribute__((section(".vectors"), used)) static const struct {
    volatile uint32_t *stack;
    void (*reset)(void);
} vectors = {stack_start, reset};
