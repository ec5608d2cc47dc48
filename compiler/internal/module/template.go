package module

import (
	"fmt"
	"strings"

	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name: "template",
		Options: options(wholeFileOptions, "trim_blocks lstrip_blocks newline_sequence output_encoding",
			"variable_start_string variable_end_string block_start_string block_end_string comment_start_string comment_end_string"),
		Refused:     refusedAttributes(nil),
		Unsupported: wholeFileUnsupported,
		OnFailure:   validatorFields,
		Traits:      Traits{Async: NeverAsync, Folder: "templates", Prints: PrintsNoContent, Public: []string{"src"}},
		Lower:       lowerTemplate,
	})
}

func lowerTemplate(c *Call) {
	c.Require("src")
	file, settings := c.wholeFile(), c.templateOptions()
	source, found := c.source("templates")
	if !found {
		return
	}
	if source.IsDir() {
		c.Reject("src", fmt.Sprintf("%s is a folder", source), "loop over its files with with_fileglob")
		return
	}
	settings.Name = c.String("src", "")
	rendered, err := c.Render(source, settings)
	if err == nil {
		file.Content, err = templar.FileText(rendered)
	}
	c.Abort("src", err)
	if c.preservesMode() {
		file.Mode = octalMode(uint32(source.Mode()))
	}
	c.writeNamed(file, ir.Text(source.Base()))
}

var newlineEscapes = strings.NewReplacer(`\n`, "\n", `\r`, "\r")

func (c *Call) templateOptions() TemplateOptions {
	if encoding := strings.ToLower(c.String("output_encoding", "utf-8")); encoding != "utf-8" && encoding != "utf8" {
		c.Reject("output_encoding", "rolec writes templates only in UTF-8", "convert the file with iconv in a command")
	}
	newline := c.OneOf("newline_sequence", "\n", `\n`, `\r`, `\r\n`, "\r", "\r\n")
	syntax := templar.Options{
		TrimBlocks: c.Bool("trim_blocks", true), LstripBlocks: c.Bool("lstrip_blocks", false),
		Newline:       newlineEscapes.Replace(newline),
		VariableStart: c.String("variable_start_string", ""), VariableEnd: c.String("variable_end_string", ""),
		BlockStart: c.String("block_start_string", ""), BlockEnd: c.String("block_end_string", ""),
		CommentStart: c.String("comment_start_string", ""), CommentEnd: c.String("comment_end_string", ""),
	}
	return TemplateOptions{Options: syntax, Destination: c.Unknown(c.textOr("dest", ""))}
}
