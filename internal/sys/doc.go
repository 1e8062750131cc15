// Package sys holds what dryfit asks of the operating system.
//
//   - It reads the files that people write, in the forms that their editors save
//     them, and replaces a file whole or not at all.
//   - It finds the program that a command stands for, so that no shell is needed.
//   - It starts a program so that all its descendants can be ended with it.
//   - It makes and removes the temporary folders in which other programs run.
package sys
