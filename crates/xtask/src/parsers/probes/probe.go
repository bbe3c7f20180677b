// Command probe answers for the one-line documents on standard input.
//
// usage: probe (kubectl | go-yaml-v2 | go-yaml-v3 | key | print)
package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"time"

	v2 "gopkg.in/yaml.v2"
	v3 "gopkg.in/yaml.v3"
	kubernetes "sigs.k8s.io/yaml"
)

func throughJSON(document []byte, target any) error {
	converted, err := kubernetes.YAMLToJSON(document)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(converted))
	decoder.UseNumber()
	return decoder.Decode(target)
}

func describe(loaded map[string]any) string {
	switch value := loaded["k"].(type) {
	case nil:
		return "null"
	case string:
		return "str"
	case time.Time:
		return "timestamp"
	case int, int64, uint64:
		return fmt.Sprint("int ", value)
	case float64:
		return fmt.Sprint("float ", value)
	case json.Number:
		return fmt.Sprint("number ", value)
	default:
		return fmt.Sprintf("%T %v", value, value)
	}
}

func onlyKey(loaded map[string]any) string {
	for key := range loaded {
		return "key " + key
	}
	return "none"
}

func printed(loaded map[string]any) string {
	return fmt.Sprintf("%v", loaded["k"])
}

func main() {
	mode := map[string]struct {
		load   func([]byte, any) error
		answer func(map[string]any) string
	}{
		"kubectl":    {throughJSON, describe},
		"go-yaml-v2": {v2.Unmarshal, describe},
		"go-yaml-v3": {v3.Unmarshal, describe},
		"key":        {throughJSON, onlyKey},
		"print":      {v2.Unmarshal, printed},
	}[os.Args[1]]
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		var loaded map[string]any
		if mode.load(lines.Bytes(), &loaded) != nil {
			fmt.Println("error")
		} else {
			fmt.Println(mode.answer(loaded))
		}
	}
	if err := lines.Err(); err != nil {
		log.Fatal(err)
	}
}
