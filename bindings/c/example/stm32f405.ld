MEMORY
{
  FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 1M
  RAM (rw)   : ORIGIN = 0x20000000, LENGTH = 64K
}
ENTRY(reset)
SECTIONS
{
  .text : { KEEP(*(.vectors)) *(.text* .rodata*) } > FLASH
  .stack (NOLOAD) : { stack_end = .; . += 8K; stack_start = .; } > RAM
  .bss (NOLOAD) : { bss_start = .; *(.bss* COMMON) . = ALIGN(4); bss_end = .; } > RAM
  .data : { *(.data*) } > RAM
  ASSERT(SIZEOF(.data) == 0, "the start-up code copies no initial values")
  /DISCARD/ : { *(.ARM.exidx*) }
}
