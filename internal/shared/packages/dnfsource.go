package packages

import (
	"errors"
	"regexp"
	"strings"
)

// This file reads dnf's files of repositories.

// repoSection is one repository, or some settings for one.
type repoSection struct {
	id       string
	settings map[string]string
}

// isRepoText reports whether an item of rolec_repositories is for dnf.
func isRepoText(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "[") || isWebAddress(text)
}

func isWebAddress(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
}

var repoHeading = regexp.MustCompile(`^\[([^\]]+)\]`)

// parseRepoFile keeps sections of the same name apart.
func parseRepoFile(text string) (sections []repoSection, err error) {
	var name string
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		if trimmed == "" || trimmed[0] == '#' || trimmed[0] == ';' {
			continue
		} else if match := repoHeading.FindStringSubmatch(trimmed); match != nil {
			sections, name = append(sections, repoSection{match[1], map[string]string{}}), ""
			continue
		} else if len(sections) == 0 {
			return nil, errors.New("it does not start with a repository's name in brackets")
		}
		settings := sections[len(sections)-1].settings
		if before, value, isSetting := strings.Cut(trimmed, "="); name != "" && (line[0] == ' ' || line[0] == '\t') {
			settings[name] += " " + trimmed
		} else if isSetting {
			name = strings.TrimSpace(before)
			settings[name] = strings.TrimSpace(value)
		} else {
			return nil, errors.New(`a line is not of the form "NAME=VALUE"`) // It is not quoted, as it may have a password.
		}
	}
	return sections, nil
}

// list returns the items of a setting.
func (s repoSection) list(name string) []string {
	return strings.Fields(strings.ReplaceAll(s.settings[name], ",", " "))
}

// address prefers a plain one, which --mirror can rewrite. It is empty for a section that only has settings.
func (s repoSection) address() (url string, isMirrorList bool) {
	if urls := s.list("baseurl"); len(urls) > 0 {
		return urls[0], false
	} else if url = s.settings["metalink"]; url != "" {
		return url, true
	}
	return s.settings["mirrorlist"], true
}

// SplitURL returns the URL of a file's folder, with any query, and the file's path there.
func SplitURL(url string) (folder, file string) {
	url, _, _ = strings.Cut(url, "#")
	base, query, hasQuery := strings.Cut(url, "?")
	folder, file = base, "./"
	if slash := strings.LastIndexByte(base, '/'); strings.Count(base, "/") > 2 && slash < len(base)-1 {
		folder, file = base[:slash], strings.ReplaceAll(base[slash+1:], " ", "%20")
	}
	if hasQuery {
		folder += "?" + query
	}
	return folder, file
}
