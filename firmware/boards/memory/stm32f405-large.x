/* All of the chip's flash and main RAM, in the order of stm32f405.x. QEMU 7.2 has no CCM RAM. */
MEMORY
{
  FLASH : ORIGIN = 0x08000000, LENGTH = 128K
  MODEL : ORIGIN = 0x08020000, LENGTH = 896K
  STACK : ORIGIN = 0x20000000, LENGTH = 16K
  RAM   : ORIGIN = 0x20004000, LENGTH = 112K
}
