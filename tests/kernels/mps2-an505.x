/* QEMU's Cortex-M33 boots from a stack pointer and a reset vector at 0x10000000. */
ENTRY(_start)
SECTIONS
{
  .text 0x10000000 : { LONG(0x38100000) LONG(_start | 1) *(.text* .rodata*) }
  /DISCARD/ : { *(.ARM.exidx*) }
}
