/* The board's boot loader jumps to 0x20400000. The chip has 16 KiB of RAM. */
MEMORY
{
  FLASH : ORIGIN = 0x20400000, LENGTH = 256K
  MODEL : ORIGIN = 0x20440000, LENGTH = 8M
  STACK : ORIGIN = 0x80000000, LENGTH = 3840 + _more_stack
  RAM   : ORIGIN = 0x80000f00 + _more_stack, LENGTH = 16K - 3840 - _more_stack
}

REGION_ALIAS("REGION_TEXT", FLASH);
REGION_ALIAS("REGION_RODATA", FLASH);
REGION_ALIAS("REGION_DATA", RAM);
REGION_ALIAS("REGION_BSS", RAM);
REGION_ALIAS("REGION_HEAP", RAM);
REGION_ALIAS("REGION_STACK", STACK);

/* Nothing unwinds, and the tables for it would take 5 KB of flash. */
SECTIONS
{
  /DISCARD/ : { *(.eh_frame) }
}
