/* All of the chip's 256 KiB of flash and 16 KiB of RAM. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 96K
  MODEL : ORIGIN = 0x00018000, LENGTH = 160K
  STACK : ORIGIN = 0x20000000, LENGTH = 3840 + _more_stack
  RAM   : ORIGIN = 0x20000f00 + _more_stack, LENGTH = 16K - 3840 - _more_stack
}
